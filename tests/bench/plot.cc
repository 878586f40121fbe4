#include "tests/bench/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <string_view>

namespace emend {
namespace {

constexpr int kPanelWidth = 460;
constexpr int kPanelHeight = 270;
constexpr int kHeaderHeight = 80;
constexpr int kLeft = 60;
constexpr int kRight = kPanelWidth - 30;
constexpr int kTop = 34;
constexpr int kBottom = kPanelHeight - 46;

// Okabe and Ito's palette, which stays distinct under colour blindness, and three more.
constexpr std::array<std::string_view, 10> kColours = {"#d55e00", "#0072b2", "#000000", "#009e73",
                                                       "#56b4e9", "#cc79a7", "#999999", "#e69f00",
                                                       "#6a3d9a", "#7f4f24"};

struct Axis {
  double low;
  double high;
  double from;
  double to;

  double operator()(double value) const {
    return from + (to - from) * std::log(value / low) / std::log(high / low);
  }
};

std::string Text(double x, double y, std::string_view text, std::string_view attributes = "") {
  return fmt::format("<text x='{:.0f}' y='{:.0f}' {}>{}</text>\n", x, y, attributes, text);
}

std::string GridLine(double x1, double y1, double x2, double y2) {
  return fmt::format("<path d='M{:.0f} {:.0f}L{:.0f} {:.0f}' stroke='#e2e2e2'/>\n", x1, y1, x2, y2);
}

std::string_view ColourOf(const std::string& name, std::vector<std::string>& names) {
  const std::size_t index = std::ranges::find(names, name) - names.begin();
  if (index == names.size()) names.push_back(name);
  return kColours[index % kColours.size()];
}

std::string DrawPanel(const Panel& panel, std::vector<std::string>& names) {
  std::set<double> xs;
  double highest = 10;
  for (const Curve& curve : panel.curves) {
    for (const Point point : curve.points) {
      xs.insert(point.x);
      highest = std::max(highest, point.y);
    }
  }
  const Axis x{*xs.begin(), *xs.rbegin(), kLeft, kRight};
  const Axis y{1, 1.3 * highest, kBottom, kTop};
  std::string svg = Text(kLeft, kTop - 12, panel.title, "font-weight='bold'");
  svg += Text((kLeft + kRight) / 2.0, kBottom + 34, panel.x_label, "text-anchor='middle'");
  for (const double tick : xs) {
    svg += GridLine(x(tick), kTop, x(tick), kBottom);
    svg += Text(x(tick), kBottom + 17, fmt::format("{}", tick), "text-anchor='middle'");
  }
  for (int tick = 1; tick <= y.high; tick *= 10) {
    svg += GridLine(kLeft, y(tick), kRight, y(tick));
    svg += Text(kLeft - 8, y(tick) + 4, std::to_string(tick), "text-anchor='end'");
  }
  for (const Curve& curve : panel.curves) {
    std::string points;
    for (const Point point : curve.points) {
      points += fmt::format("{:.1f},{:.1f} ", x(point.x), y(point.y));
    }
    svg += fmt::format("<polyline points='{}' fill='none' stroke='{}' {}/>\n", points,
                       ColourOf(curve.name, names),
                       curve.dashed ? "stroke-dasharray='4 3'" : "stroke-width='2.2'");
  }
  return svg;
}

std::string DrawLegend(const std::vector<std::string>& names) {
  std::string svg;
  constexpr std::size_t kColumns = 5;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const int x = 20 + 160 * (i % kColumns);
    const int y = 46 + 20 * (i / kColumns);
    svg += fmt::format("<path d='M{} {}h16' stroke='{}' stroke-width='4'/>\n", x, y,
                       kColours[i % kColours.size()]);
    svg += Text(x + 20, y + 4, names[i]);
  }
  return svg;
}

}  // namespace

std::string DrawPlot(const std::string& caption, const std::vector<Panel>& panels) {
  std::vector<std::string> names;
  std::string body;
  for (std::size_t i = 0; i < panels.size(); ++i) {
    body += fmt::format("<g transform='translate({} {})'>\n{}</g>\n", i % 2 * kPanelWidth,
                        kHeaderHeight + i / 2 * kPanelHeight, DrawPanel(panels[i], names));
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='Helvetica, Arial, sans-serif' font-size='12'>\n"
      "<rect width='100%' height='100%' fill='white'/>\n{2}{3}{4}</svg>\n",
      2 * kPanelWidth, kHeaderHeight + (panels.size() + 1) / 2 * kPanelHeight,
      Text(20, 24, caption, "font-size='14'"), DrawLegend(names), body);
}

}  // namespace emend
