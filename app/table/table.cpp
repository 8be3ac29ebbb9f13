#include "app/table/table.h"

#include <algorithm>
#include <set>

#include "app/table/fits_file.h"
#include "app/timing/numbers.h"
#include "base/text.h"

namespace spinseek {
namespace {

class FitsTable : public TableReader {
 public:
  FitsTable(const std::string& path, const TableKind& kind) : fits_(path) {
    const bool found = fits_.find_table([&] {
      headings.clear();
      for (const FitsColumn& column : fits_.columns()) headings.push_back(column.name);
      return kind.is_named_by(headings);
    });
    if (!found) throw InputError("{}", kind.complaint);
    for (const FitsColumn& column : fits_.columns()) units.push_back(column.unit);
  }

  bool next() override { return ++row_ <= fits_.rows(); }
  std::string place() const override { return fmt::format("row {}", row_); }
  std::string_view cell(std::size_t column) override {
    return cell_ = fits_.cell(fits_.columns()[column], row_ - 1);
  }

 private:
  FitsFile fits_;
  std::uint64_t row_ = 0;  // from 1
  std::string cell_;
};

}  // namespace

bool TableKind::is_named_by(const Fields& headings) const {
  std::set<std::size_t> columns;
  for (const Quantity& quantity : needed) {
    const std::vector<std::size_t> found = quantity.columns_in(headings);
    if (found.empty() || !columns.insert(found[0]).second) return false;
  }
  return true;
}

std::optional<std::size_t> TableReader::find(const Quantity& quantity) const {
  const std::vector<std::size_t> found = quantity.columns_in(headings);
  if (found.empty()) return std::nullopt;
  Fields names;
  for (const std::size_t c : found) {
    names.push_back(units[c].empty() ? headings[c] : headings[c] + " " + units[c]);
  }
  if (found.size() > 1) {
    throw InputError("several of its columns could be {}: {}; keep one", quantity.name,
                     listed(names));
  }
  if (mentions(names[0], quantity.wrong_units)) {
    throw InputError("the column {} has another unit; give {}", excerpt(names[0]), quantity.name);
  }
  return found[0];
}

std::vector<std::size_t> TableReader::find_needed(const TableKind& kind) const {
  if (!kind.is_named_by(headings)) throw InputError("{}", kind.complaint);
  std::vector<std::size_t> columns;
  for (const Quantity& quantity : kind.needed) columns.push_back(find(quantity).value_or(0));
  return columns;
}

std::string TableReader::decimal(std::size_t column) {
  const std::string_view field = cell(column);
  const std::size_t at = field.find_first_of(".,");
  if (at != std::string_view::npos && field[at] != decimal_mark_ && is_number(field)) {
    if (decimal_mark_ != 0) {
      throw InputError(
          "{} has a '{}' where earlier numbers have a '{}'; use one decimal mark, and none for "
          "thousands",
          excerpt(field), field[at], decimal_mark_);
    }
    decimal_mark_ = field[at];
  }
  return with_decimal_point(field);
}

std::optional<double> TableReader::number(std::size_t column, Range allowed,
                                          std::string_view what) {
  const std::optional<double> value = parse_number(decimal(column));
  if (value ? allowed.holds(*value) : lacks_number(cell(column))) return value;
  throw InputError("{} is not {}", excerpt(cell(column)), what);
}

void TableReader::for_each_row(const std::function<void()>& work) {
  while (next()) {
    try {
      if (const std::string why = misfit(); !why.empty()) throw InputError("{}", why);
      work();
    } catch (const InputError& error) {
      throw InputError("{}: {}", place(), error.what());
    }
  }
}

std::unique_ptr<TableReader> open_table(InputBytes bytes, const TableKind& kind) {
  const std::string_view start = bytes.piece();
  if (start.starts_with(kFirstFitsCard) && !bytes.path().empty()) {
    return std::make_unique<FitsTable>(bytes.path(), kind);
  }
  const bool is_xml = start.find('<') == start.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  return is_xml && start.find("VOTABLE") != std::string_view::npos
             ? open_votable(std::move(bytes), kind)
             : open_text_table(std::move(bytes), kind);
}

}  // namespace spinseek
