:- dynamic a/0, b/0.
:- discontiguous y/0.
% why
x :- y, \+ a, /* so */ not((b, p-1=t)) ; 'It''s', % and
     \+(a ; n=-1.5).
y. z :- fail ; \+ (true, b).
:- public(x/0).
