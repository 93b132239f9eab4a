#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

// Marks text for lupdate without including Qt. The definition is the same as Qt's, so a file may include both.
#ifndef QT_TRANSLATE_NOOP
#define QT_TRANSLATE_NOOP(scope, x) x
#endif

namespace redoweave {

/// The class of a notice, which decides the exit status and whether a stage retries soon.
enum class Nature {
    Input,     ///< The user's file or command is wrong. Exit status 2.
    Transient, ///< It may pass by itself, so a stage retries.
    Lasting,   ///< Someone has to act.
    Remark,    ///< No failure: a warning or an event.
};

/// An error, warning or event for the user, kept as a code and arguments so that it can be stored, sent and translated.
struct Notice {
    std::string code;
    std::vector<std::string> arguments;
    std::string element; ///< The topology element concerned. Empty if there is no single one.

    [[nodiscard]] Nature nature() const;
    bool operator==(const Notice&) const = default;
    void fields(auto& field) { field("code", code)("arguments", arguments)("element", element); }
};

/// One entry of the notice catalogue; calling it makes a Notice. `cause` and `remedy` are English sentences with %1 to
/// %9, marked for translation in the context "Engine". The constructor registers the kind without a lock, so define
/// kinds only as globals. After static initialisation the catalogue may be read from any thread.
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
