// VOTable in its TABLEDATA form. Expat parses the XML, and fetches nothing that it refers to.
#include <expat.h>

#include <algorithm>
#include <deque>

#include "app/table/table.h"
#include "base/text.h"

namespace spinseek {
namespace {

std::string_view without_prefix(std::string_view tag) { return tag.substr(tag.find(':') + 1); }

std::string attribute(const char** pairs, std::string_view name) {
  for (; *pairs != nullptr; pairs += 2) {
    if (name == pairs[0]) return pairs[1];
  }
  return "";
}

// The first TABLE whose FIELDs name what is needed.
class VoTable : public TableReader {
 public:
  VoTable(InputBytes bytes, TableKind kind) : bytes_(std::move(bytes)), kind_(std::move(kind)) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* tag, const char** attributes) {
          static_cast<VoTable*>(self)->begin(without_prefix(tag), attributes);
        },
        [](void* self, const char* tag) { static_cast<VoTable*>(self)->end(without_prefix(tag)); });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      std::string& cell = static_cast<VoTable*>(self)->text_;
      if (cell.size() < kMaxLineBytes) cell.append(text, size);
    });
    while (stage_ == Stage::seeking) {
      if (!parse_piece()) throw InputError("{}", kind_.complaint);
    }
  }

  bool next() override {
    while (rows_.empty()) {
      if (!parse_piece()) return false;
    }
    row_ = std::move(rows_.front());
    rows_.pop_front();
    ++number_;
    return true;
  }
  std::string place() const override { return fmt::format("row {}", number_); }
  std::string misfit() const override {
    return row_.size() == headings.size() ? "" : "it does not have one TD for each FIELD";
  }
  std::string_view cell(std::size_t column) override {
    return column < row_.size() ? std::string_view(row_[column]) : "";
  }

 private:
  enum class Stage { seeking, reading, binary, done };

  void begin(std::string_view tag, const char** attributes) {
    text_.clear();
    if (stage_ == Stage::reading && is_one_of(tag, "BINARY BINARY2 FITS")) stage_ = Stage::binary;
    if (stage_ != Stage::seeking) return;
    if (tag == "TABLE") {
      headings = units = {};
    } else if (tag == "FIELD") {
      headings.push_back(attribute(attributes, "name"));
      units.push_back(attribute(attributes, "unit"));
    } else if (tag == "TIMESYS") {  // A reader of times looks for a time scale among the comments.
      preamble.push_back(
          {{}, attribute(attributes, "timescale"), XML_GetCurrentLineNumber(parser_.get()), true});
    } else if (tag == "DATA" && kind_.is_named_by(headings)) {
      stage_ = Stage::reading;
    }
  }

  void end(std::string_view tag) {
    if (stage_ != Stage::reading) return;
    if (tag == "TD") {
      std::ranges::replace(text_, '\n', ' ');
      unfinished_.emplace_back(trim(text_));
    }
    if (tag == "TR") rows_.push_back(std::exchange(unfinished_, {}));
    if (tag == "DATA") stage_ = Stage::done;
  }

  // Returns false if the file had already ended.
  bool parse_piece() {
    if (has_ended_) return false;
    const std::string piece(bytes_.piece());
    has_ended_ = !bytes_.advance();
    if (XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()),
                  has_ended_ ? 1 : 0) != XML_STATUS_OK) {
      throw InputError("line {}: it is a damaged VOTable: {}",
                       XML_GetCurrentLineNumber(parser_.get()),
                       XML_ErrorString(XML_GetErrorCode(parser_.get())));
    }
    if (stage_ == Stage::binary) {
      throw InputError("it is a VOTable in a binary form; save it as TABLEDATA, or as FITS or CSV");
    }
    return true;
  }

  InputBytes bytes_;
  TableKind kind_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
  Stage stage_ = Stage::seeking;
  bool has_ended_ = false;
  std::string text_;  // since the last tag began
  Fields unfinished_;
  std::deque<Fields> rows_;  // those of the last piece that are still to come
  Fields row_;
  std::size_t number_ = 0;
};

}  // namespace

std::unique_ptr<TableReader> open_votable(InputBytes bytes, const TableKind& kind) {
  return std::make_unique<VoTable>(std::move(bytes), kind);
}

}  // namespace spinseek
