#include "app/report/chart.h"

#include <fmt/core.h>

#include <cmath>

namespace spinseek {
namespace {

constexpr double kWidth = 480;
constexpr double kHeight = 300;
constexpr Range kAcross{66, 468};
constexpr Range kDown{10, 256};

Axis with_some_width(Axis axis) {
  if (!(axis.range.width() > 1e-9 * std::abs(axis.range.low))) axis.range.high = axis.range.low + 1;
  return axis;
}

// Returns about five round numbers.
std::vector<double> ticks_in(Range range) {
  const double decade = std::pow(10, std::floor(std::log10(range.width() / 6)));
  double step = 10 * decade;
  for (const double multiple : {5.0, 2.0, 1.0}) {
    if (range.width() / (multiple * decade) <= 6) step = multiple * decade;
  }
  std::vector<double> ticks;
  for (auto i = std::llround(std::ceil(range.low / step));
       static_cast<double>(i) * step <= range.high; ++i) {
    ticks.push_back(static_cast<double>(i) * step);
  }
  return ticks;
}

}  // namespace

Chart::Chart(Axis x, Axis y) : x_(with_some_width(x)), y_(with_some_width(y)) {}

double Chart::across(double x) const {
  return kAcross.low + kAcross.width() * (x - x_.range.low) / x_.range.width();
}

double Chart::down(double y) const {
  return kDown.high - kDown.width() * (y - y_.range.low) / y_.range.width();
}

void Chart::line(const std::vector<Point>& points, std::string_view style) {
  marks_ += fmt::format(R"(<polyline class="{}" points=")", style);
  for (const Point& point : points)
    marks_ += fmt::format("{:.1f},{:.1f} ", across(point.x), down(point.y));
  marks_ += "\"/>";
}

void Chart::dot(Point point) {
  marks_ +=
      fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.5"/>)", across(point.x), down(point.y));
}

void Chart::ring(Point point) {
  marks_ += fmt::format(R"(<circle class="ring" cx="{:.1f}" cy="{:.1f}" r="6"/>)", across(point.x),
                        down(point.y));
}

void Chart::label(Range x, Range y, std::string_view text) {
  constexpr double kLetterWidth = 7;
  constexpr double kLetterHeight = 12;
  const double width = across(x.high) - across(x.low);
  const double height = down(y.low) - down(y.high);
  marks_ +=
      fmt::format(R"(<rect class="frame" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"/>)",
                  across(x.low), down(y.high), width, height);
  if (width < kLetterWidth * static_cast<double>(text.size()) || height < kLetterHeight) return;
  marks_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" dy="4" text-anchor="middle">{}</text>)",
                        across(x.middle()), down(y.middle()), text);
}

void Chart::shade(Range x, Range y, double depth) {
  if (!(depth >= 0.02)) return;
  marks_ +=
      fmt::format(R"(<path d="M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}" opacity="{:.2f}"/>)",
                  across(x.low), down(y.low), across(x.high), down(y.high), across(x.low), depth);
}

std::string Chart::figure(std::string_view caption) const {
  std::string svg = fmt::format(
      R"(<figure><figcaption>{0}</figcaption><svg viewBox="0 0 {1} {2}" role="img" aria-label="{0}">)"
      R"(<g class="marks">{3}</g><rect class="frame" x="{4}" y="{5}" width="{6}" height="{7}"/>)",
      caption, kWidth, kHeight, marks_, kAcross.low, kDown.low, kAcross.width(), kDown.width());
  for (const double tick : ticks_in(x_.range)) {
    svg += fmt::format(R"(<path class="frame" d="M{0:.1f} {1}v4"/>)"
                       R"(<text x="{0:.1f}" y="{2}" text-anchor="middle">{3:.10g}</text>)",
                       across(tick), kDown.high, kDown.high + 18, tick);
  }
  for (const double tick : ticks_in(y_.range)) {
    svg += fmt::format(R"(<path class="frame" d="M{0} {1:.1f}h-4"/>)"
                       R"(<text x="{2}" y="{1:.1f}" dy="4" text-anchor="end">{3:.10g}</text>)",
                       kAcross.low, down(tick), kAcross.low - 7, tick);
  }
  return svg +
         fmt::format(
             R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)"
             R"svg(<text transform="translate(13 {}) rotate(-90)" text-anchor="middle">{}</text>)svg"
             "</svg></figure>\n",
             kAcross.middle(), kHeight - 6, x_.label, kDown.middle(), y_.label);
}

}  // namespace spinseek
