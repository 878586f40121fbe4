import bike from "../../../examples/bike.rules";
import checksum from "../../../examples/checksum.rules";
import cup from "../../../examples/cup.rules";
import loan from "../../../examples/loan.rules";

/** `slips` tells a visitor enough to play the expert. */
export const EXAMPLES = [
  {
    title: "Cups",
    name: "cup.rules",
    text: cup,
    slips: "You are the expert: a cup can have any colour, and nobody holds one by a spout.",
  },
  {
    title: "Loans",
    name: "loan.rules",
    text: loan,
    slips:
      "You are the expert: the self-employed need two years of accounts, and with fair credit " +
      "two of the four points are enough.",
  },
  {
    title: "Bikes",
    name: "bike.rules",
    text: bike,
    slips:
      "You are the expert: every child seat needs the double kickstand, a rack needs no " +
      "mudguards, and no rack fits a carbon frame.",
  },
  {
    title: "A checksum",
    name: "checksum.rules",
    text: checksum,
    slips: "You are the expert: the data sheet has d12 where this has d13.",
  },
];
