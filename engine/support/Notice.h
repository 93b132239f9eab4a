#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

// Marks text for lupdate without including Qt. The definition is Qt's own, so the two can meet.
#ifndef QT_TRANSLATE_NOOP
#define QT_TRANSLATE_NOOP(scope, x) x
#endif

namespace redoweave {

enum class Nature {
    Input,     ///< The user's file or command is wrong. Exit status 2.
    Transient, ///< It may pass by itself, so a stage retries.
    Lasting,   ///< Someone has to act.
    Remark,    ///< No failure: a warning or an event.
};

/// Something to tell the user, kept as a code and its arguments so that it can be stored, sent and translated.
struct Notice {
    std::string code;
    std::vector<std::string> arguments;
    std::string element; ///< Empty when it concerns no one element.

    [[nodiscard]] Nature nature() const;
    bool operator==(const Notice&) const = default;
};

/// One entry of the catalogue in notices/. `cause` and `remedy` are English sentences with %1 to %9, marked for
/// translation in the context "Engine". Constructing a kind enters it in the catalogue.
class NoticeKind {
public:
    NoticeKind(const char* code, Nature nature, const char* cause, const char* remedy = "");
    NoticeKind(const NoticeKind&) = delete;
    NoticeKind& operator=(const NoticeKind&) = delete;

    template <typename... Arguments>
    Notice operator()(const Arguments&... arguments) const {
        return {m_code, {text(arguments)...}, {}};
    }

    [[nodiscard]] bool matches(const Notice& notice) const { return notice.code == m_code; }
    [[nodiscard]] Nature nature() const { return m_nature; }
    [[nodiscard]] const char* cause() const { return m_cause; }
    [[nodiscard]] const char* remedy() const { return m_remedy; }

private:
    template <typename T>
    static std::string text(const T& argument) {
        if constexpr (std::is_arithmetic_v<T>) {
            return std::to_string(argument);
        } else {
            return std::string(argument);
        }
    }

    const char* m_code;
    Nature m_nature;
    const char* m_cause;
    const char* m_remedy;
};

/// Turns an English sentence of the catalogue into the user's language.
using Translator = std::function<std::string(const char*)>;

std::string causeOf(const Notice& notice, const Translator& translate = {});
std::string remedyOf(const Notice& notice, const Translator& translate = {});

/// The cause, then the remedy.
std::string describe(const Notice& notice, const Translator& translate = {});

} // namespace redoweave
