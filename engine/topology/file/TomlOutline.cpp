#include "engine/topology/file/TomlOutline.h"

#include "engine/topology/file/Toml.h"

#include <map>

namespace redoweave {
namespace {

using Kind = TomlPiece::Kind;

/// Collects the pieces under `parent` by their value's offset. The tables that a header implies have that header's
/// offset too, and give way to the deepest, which is the one that it names.
void collect(std::string_view text, const TomlValue& parent, const TomlPath& path, bool enclosed,
             std::map<std::size_t, TomlPiece>& pieces) {
    const bool inArray = parent.type == TomlValue::Type::Array;
    for (std::size_t i = 0; i < parent.children.size(); ++i) {
        const TomlValue& child = parent.children[i];
        const TomlPath own = path / (inArray ? itemKey(i) : child.key);
        if (child.isInline) {
            pieces[child.begin] = {
                inArray ? Kind::Item : Kind::Entry, own, {}, enclosed, child.begin, child.begin, child.end};
        } else if (text[child.begin] == '[') {
            pieces[child.begin] = {Kind::Header, own, {}, false, child.begin, child.end, child.end};
        }
        collect(text, child, own, enclosed || child.isInline, pieces);
    }
}

/// Finds the dotted keys that end before the `=` or `]` at `place`. The parser knows only a key's first mention.
void findKeys(std::string_view text, std::size_t place, TomlPiece& piece) {
    for (std::size_t depth = piece.path.size(); depth-- > 0;) {
        if (piece.path[depth].starts_with('\xff')) {
            continue;
        }
        const std::size_t last = text.find_last_not_of(" \t", place - 1);
        std::size_t begin = last;
        if (text[last] == '"' || text[last] == '\'') {
            do {
                begin = text.rfind(text[last], begin - 1);
            } while (begin > 0 && text[begin - 1] == '\\');
        } else {
            begin = text.find_last_of(" \t\n.,[{", last) + 1;
        }
        piece.keys.insert(piece.keys.begin(), {depth, begin, last + 1});
        place = text.substr(0, begin).find_last_not_of(" \t");
        if (place == std::string_view::npos || text[place] != '.') {
            return;
        }
    }
}

} // namespace

std::string itemKey(std::size_t index) {
    return "\xff" + std::to_string(index);
}

bool TomlPiece::under(const TomlPath& other) const {
    return path.size() >= other.size() &&
           std::equal(other.rbegin(), other.rend(), path.rend() - static_cast<std::ptrdiff_t>(other.size()));
}

std::vector<TomlPiece> outlineOf(std::string_view text) {
    std::map<std::size_t, TomlPiece> byOffset;
    if (const auto parsed = parseToml(text); const auto* root = std::get_if<TomlValue>(&parsed)) {
        collect(text, *root, {}, false, byOffset);
    }
    std::vector<TomlPiece> pieces;
    for (auto& [offset, piece] : byOffset) {
        if (piece.kind == Kind::Header) {
            findKeys(text, text.find_last_not_of(']', piece.end - 1) + 1, piece);
        } else if (piece.kind == Kind::Entry) {
            findKeys(text, text.rfind('=', piece.value), piece);
            piece.begin = piece.keys.front().begin;
        }
        pieces.push_back(std::move(piece));
    }
    return pieces;
}

} // namespace redoweave
