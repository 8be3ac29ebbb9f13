// One pair of axes in SVG, drawn on in the units of the data.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/space/parameters.h"

namespace spinseek {

// The style of what a chart draws, in colours that the page or the file defines.
inline constexpr std::string_view kChartStyle = R"(
svg text { fill: var(--ink); font-size: 12px; }
.marks { fill: var(--mark); }
.marks path { shape-rendering: crispEdges; }
.curve { fill: none; stroke: var(--mark); stroke-width: 1.5; }
.model { fill: none; stroke: var(--faint); stroke-width: 1.5; stroke-dasharray: 5 4; }
.ring { fill: none; stroke: var(--found); stroke-width: 2.5; }
.frame { fill: none; stroke: var(--faint); }
)";

struct Axis {
  std::string_view label;  // our own words, so never escaped
  Range range;
};

class Chart {
 public:
  Chart(Axis x, Axis y);

  struct Point {
    double x;
    double y;
  };
  // `style` is a class of the page's style sheet.
  void line(const std::vector<Point>& points, std::string_view style);
  void dot(Point point);
  void ring(Point point);
  // Draws an outline, with the text in its middle if it fits. The text is not escaped.
  void label(Range x, Range y, std::string_view text);
  // `depth` runs from 0, unseen, to 1.
  void shade(Range x, Range y, double depth);

  // The figure has a link that saves it as a file of its own.
  std::string figure(std::string_view caption) const;

 private:
  std::string drawing() const;
  double across(double x) const;
  double down(double y) const;

  Axis x_;
  Axis y_;
  std::string marks_;
};

}  // namespace spinseek
