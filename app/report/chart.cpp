#include "app/report/chart.h"

#include <fmt/core.h>

#include <cmath>

namespace spinseek {
namespace {

constexpr double kWidth = 480;
constexpr double kHeight = 300;
constexpr Range kAcross{74, 462};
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

// Drawing programs know no variables in a style, so the file has the light page's colours in place.
std::string file_link(std::string_view title, const std::string& drawing) {
  std::string style = fmt::format("{}text {{ font-family: sans-serif; }}", kChartStyle);
  for (const auto& [name, colour] :
       {std::pair<std::string_view, const char*>("var(--ink)", "#1b2430"),
        {"var(--faint)", "#667085"},
        {"var(--mark)", "#17508f"},
        {"var(--found)", "#1a7f4b"}}) {
    for (std::size_t at = 0; (at = style.find(name, at)) != std::string::npos;)
      style.replace(at, name.size(), colour);
  }
  std::string link = "data:image/svg+xml;charset=utf-8,";
  for (
      const char c : fmt::format(
          R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {} {}"><title>{}</title><style>{}</style>{}</svg>)",
          kWidth, kHeight, title, style, drawing)) {
    if (c == '"') {
      link += '\'';
    } else if (std::string_view("%#&<>\n").find(c) != std::string_view::npos) {
      link += fmt::format("%{:02X}", c);
    } else {
      link += c;
    }
  }
  return link;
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
  const std::string drawn = drawing();
  std::string name(caption.substr(0, caption.find_first_of(",;:")));
  std::ranges::replace(name, ' ', '-');
  return fmt::format(
      R"(<figure><figcaption>{0}<a download="{1}.svg" href="{2}">Save SVG</a></figcaption>)"
      R"(<svg viewBox="0 0 {3} {4}" role="img" aria-label="{0}">{5}</svg></figure>)"
      "\n",
      caption, name, file_link(caption, drawn), kWidth, kHeight, drawn);
}

std::string Chart::drawing() const {
  std::string svg = fmt::format(
      R"(<g class="marks">{}</g><rect class="frame" x="{}" y="{}" width="{}" height="{}"/>)",
      marks_, kAcross.low, kDown.low, kAcross.width(), kDown.width());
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
             R"svg(<text transform="translate(13 {}) rotate(-90)" text-anchor="middle">{}</text>)svg",
             kAcross.middle(), kHeight - 6, x_.label, kDown.middle(), y_.label);
}

}  // namespace spinseek
