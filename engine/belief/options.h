#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>

#include "engine/model/edit.h"

namespace emend {

// How common each kind of edit is, in the order of EditKind. Only the ratios matter.
using EditMix = std::array<double, std::variant_size_v<Edit>>;

// Every constant and switch of the belief. `./run bench ablation` measures the switches.
struct Options {
  // The prior.

  // The number of edits that nearly right rules are expected to need.
  double expected_edits = 4;
  // In written rules, limits move and conditions come and go more often than whole rules do, and
  // a sign or a comparison is seldom wrong.
  EditMix rule_mix = {16, 10, 18, 3, 3, 4, 10, 22, 1, 6, 3, 4, 8, 2};
  // In decision tables, the counts in 1,005 public revisions, with 10 for a kind they did not have.
  EditMix table_mix = {26, 81, 21, 0, 35, 0, 497, 36, 10, 178, 89, 0, 216, 10};
  // A condition that needs a new bracket, relative to one that joins a bracket that exists.
  double new_bracket = 0.04;
  // The share of new conditions that are defined names, and the share that are negated.
  double name_share = 0.15;
  double negated_share = 0.35;
  // Each further condition makes a new rule or an exception less likely by this factor.
  double longer_rule = 0.6;
  // And each condition that a new rule has fewer than the shortest of its siblings, by this one.
  double shorter_rule = 0.25;
  // The share of moved limits that stay near the old one.
  double nearby_limit = 0.5;
  // The share of constants that are as round as the file's own for that input.
  double round_constant = 0.93;
  // The most conditions in a new rule or an exception, and whether a limit may be a new number.
  std::size_t max_conditions = 32;
  bool new_constants = true;

  // The likelihood.

  // The prior for an author's rate of slips, and the number of answers that it is worth.
  double slip_rate = 0.02;
  double slip_rate_weight = 30;
  // The bits that it costs to get a reported case, and a certain one, wrong.
  double reported_bits = 20;
  double certain_bits = 400;
  // The same for a case whose empty cells are guessed, and the factor by which that grows.
  double guess_bits = 1.2;
  double guess_growth = 4;
  // A smaller table cannot show that one of its rows is noise.
  std::size_t least_noisy_table = 30;

  // Effort. A unit of work takes about a nanosecond.

  // Further starts of the search for explanations, and the work after which none is begun.
  int restarts = 16;
  std::uint64_t restart_work = 40'000'000;
  std::uint64_t max_work = 6'000'000'000;
  std::size_t max_explanations = 8;
  // Random walks that sample the variants of a new rule or an exception.
  int conjunction_walks = 24;
  // Likely repairs that vote on a question, and further mistakes that no answer has shown yet.
  std::size_t committee_size = 1'500;
  std::size_t unseen_edits = 2'000;
  // Larger sets of records and of rows are sampled.
  std::size_t max_records = 8'192;
  std::size_t max_rows = 8'192;
  // Rounds of search, between which the rates of slips and the constants are revised.
  int max_rounds = 12;
  // Made-up cases: how many are tried at once, how many are improved, and in how many rounds.
  std::size_t cases_tried = 384;
  std::size_t climbs = 3;
  int climb_rounds = 12;
  // Solver calls for cases that tell repairs apart, and the conflicts that each may take.
  std::size_t witness_calls = 20'000;
  int witness_conflicts = 2'000;
  // The work of those calls if there is a question to ask without them.
  std::uint64_t witness_work = 8'000'000;
  // Rounds in which an accepted repair is compared with a shorter one.
  int minimise_rounds = 40;
  std::uint64_t minimise_work = 1'000'000'000;

  // Questions.

  // A proposal is made when no case would tell this many bits.
  double propose_below_bits = 0.7;
  // It is also made if it is this likely to be right as far as the cases go, since it then finds
  // the next mistake at no cost.
  double propose_above_chance = 0.3;
  // Probing goes on while a label is in more doubt than this, and tests a mistake again while its
  // odds, despite an answer against it, are above `retest_odds`.
  double probe_doubt = 1e-4;
  double retest_odds = 5e-5;
  // A doubt that is left open, because its case got no label, stops a result from counting as done.
  double unsettled_doubt = 0.05;
  // A record's information is multiplied by this power of the number of records that hang on it.
  double reach_power = 0.5;
  // This many generated tests for each node of the rules find single mistakes sooner than probing.
  std::int64_t tests_instead_of_probing = 4;
  // What a question is worth if it repeats a case, or resembles one that cannot occur.
  double repeat_discount = 0.7;
  double impossible_discount = 0.1;

  // Switches.

  // Weigh a record by how much of the doubt about the other records its label would remove.
  bool weigh_by_reach = true;
  // Look for edits that help only together.
  bool joint_edits = true;
  // Add edits for separate cases together, without pricing all edits again after each.
  bool batch_edits = true;
  // Learn the rate of slips from the observations.
  bool learn_slip_rate = true;
};

const Options& DefaultOptions();

}  // namespace emend
