import bike from "../../../examples/bike.rules";
import checksum from "../../../examples/checksum.rules";
import cup from "../../../examples/cup.rules";
import loan from "../../../examples/loan.rules";

export const EXAMPLES = [
  { title: "Cups", name: "cup.rules", text: cup },
  { title: "Loans", name: "loan.rules", text: loan },
  { title: "Bikes", name: "bike.rules", text: bike },
  { title: "A checksum", name: "checksum.rules", text: checksum },
];
