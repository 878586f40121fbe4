#pragma once

#include <string>
#include <vector>

namespace emend {

struct Point {
  double x = 0;
  double y = 0;
};

struct Curve {
  std::string name;  // Curves of one name have one colour, in every panel.
  bool dashed = false;
  std::vector<Point> points;
};

struct Panel {
  std::string title;
  std::string x_label;
  std::vector<Curve> curves;
};

// An SVG image with the panels in two columns, on logarithmic axes, under a caption and a legend.
std::string DrawPlot(const std::string& caption, const std::vector<Panel>& panels);

}  // namespace emend
