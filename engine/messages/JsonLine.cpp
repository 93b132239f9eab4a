#include "engine/messages/JsonLine.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Messages.h"
#include "engine/model/ValueText.h"

#include <nlohmann/json.hpp>
#include <utility>

namespace redoweave {
namespace {

using Json = nlohmann::json;
using Type = JsonNode::Type;

/// The four levels are the line, "lcr", a row, and a value such as {"blob": …}.
constexpr std::size_t deepestStructure = 4;
constexpr std::size_t rowDepth = 3;

class TreeBuilder final : public Json::json_sax_t {
public:
    JsonNode root;

    bool null() override { return scalar(Type::Null, "null"); }
    bool boolean(bool value) override { return scalar(Type::Boolean, value ? "true" : "false"); }
    /// Only a number with a minus comes here.
    bool number_integer(number_integer_t value) override {
        return scalar(Type::Integer, value == 0 ? "-0" : std::to_string(value));
    }
    bool number_unsigned(number_unsigned_t value) override { return scalar(Type::Integer, std::to_string(value)); }
    bool number_float(number_float_t /*value*/, const string_t& digits) override {
        // The parser has put the locale's decimal mark in the place of the point.
        std::string text = digits;
        const std::size_t mark = text.find_first_not_of("-0123456789");
        if (mark != std::string::npos && text[mark] != 'e' && text[mark] != 'E') {
            text[mark] = '.';
        }
        return scalar(mark == std::string::npos ? Type::Integer : Type::Real, std::move(text));
    }
    bool string(string_t& value) override {
        return scalar(Type::String, m_textDepth > 0 ? jsonString(value) : std::move(value));
    }
    bool binary(binary_t& /*value*/) override { return false; }

    bool start_object(std::size_t /*size*/) override { return open(Type::Object, '{'); }
    bool start_array(std::size_t /*size*/) override { return open(Type::Array, '['); }
    bool end_object() override { return close('}'); }
    bool end_array() override { return close(']'); }
    bool key(string_t& name) override {
        if (m_textDepth > 0) {
            write(jsonString(name) + ":");
        } else {
            m_key = std::move(name);
        }
        return true;
    }

    bool parse_error(std::size_t position, const std::string& token, const Json::exception& error) override {
        constexpr int overflow = 406;
        throw Error(error.id == overflow ? notices::numberTooLarge(token.substr(0, 40))
                                         : notices::lineNotJson(position));
    }

private:
    JsonNode& add(Type type) {
        if (!m_open.empty() && m_open.back()->children.size() == mostColumns) {
            throw Error(m_open.size() == rowDepth ? notices::lcrTooWide(mostColumns) : notices::notAMessage());
        }
        JsonNode& node = m_open.empty() ? root : m_open.back()->children.emplace_back();
        node.type = type;
        node.key = std::exchange(m_key, {});
        return node;
    }

    void write(const std::string& piece) {
        std::string& text = m_open.back()->text;
        const bool follows = !text.empty() && text.back() != '{' && text.back() != '[' && text.back() != ':';
        text.append(follows ? "," : "").append(piece);
    }

    bool scalar(Type type, std::string text) {
        if (m_textDepth > 0) {
            write(text);
        } else {
            add(type).text = std::move(text);
        }
        return true;
    }

    bool open(Type type, char bracket) {
        if (m_textDepth == 0) {
            const bool structure =
                type == Type::Object && m_open.size() < deepestStructure && (m_open.size() != 1 || m_key != "payload");
            m_open.push_back(&add(type));
            if (structure) {
                return true;
            }
        }
        if (++m_textDepth > deepestPayload) {
            throw Error(notices::lineTooDeep(deepestPayload));
        }
        write({bracket});
        return true;
    }

    bool close(char bracket) {
        if (m_textDepth > 0) {
            m_open.back()->text += bracket;
            --m_textDepth;
        }
        if (m_textDepth == 0) {
            m_open.pop_back();
        }
        return true;
    }

    std::vector<JsonNode*> m_open;
    std::size_t m_textDepth = 0; ///< Brackets that are open in the text of m_open.back().
    std::string m_key;
};

} // namespace

JsonNode parseJsonLine(std::string_view line) {
    // The parser would take a zero byte for the end.
    if (const std::size_t zero = line.find('\0'); zero != std::string_view::npos) {
        throw Error(notices::lineNotJson(zero + 1));
    }
    TreeBuilder builder;
    Json::sax_parse(line, &builder);
    return std::move(builder.root);
}

} // namespace redoweave
