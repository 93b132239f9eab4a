#pragma once

#include <any>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

/// What a command to an engine consists of. A command is a struct in namespace `command`, listed in
/// runtime/commands/Commands.h, that has:
///
/// - `spec`, a CommandSpec.
/// - `subject`, a pointer to the member that its route follows, if the route needs one.
/// - `fields(field)`, which calls `field("key", member)` for each member that is sent, with a third argument where the
///   member Holds names. An answer's struct has the same. In decoding, a missing member keeps its default and an
///   unknown one is skipped, so adding one needs no new format. An enumeration is sent as its number.
/// - `run(engine)`, its handler, which takes a FeatureContext or the EngineCore, returns the answer and may
///   throw Error. It runs on the caller's thread, beside other commands, but never while another rewires the engine.
namespace redoweave {

struct EngineCore;
struct FeatureContext;

/// The sites that run a command.
enum class RunsAt {
    Here,
    Site,               ///< The site that the subject names.
    Element,            ///< The site of the element that the subject names. For a schedule, each site that uses it.
    ElementAndUpstream, ///< The site of the subject, a propagation, and those of the propagations that lead to it.
    Error,              ///< The site of the queued error whose id is the subject.
    ErrorOrAll,         ///< As Error. With no id, each reachable site that has an error queue; the lists are joined.
};

enum class Effect {
    Reads,         ///< Creates nothing, not even the state folder.
    UsesState,     ///< Needs the state folder, but no snapshot has to show the result.
    ChangesStatus, ///< Returns from another site only once snapshots show the result.
    Rewires,       ///< Changes the topology. The handler locks EngineCore::graphMutex itself.
    AdoptsFile,    ///< As Rewires, from an edited file. Refuses in that file's names, and answers with element names.
};

struct CommandRoute {
    RunsAt runsAt = RunsAt::Here;
    Effect effect = Effect::UsesState;
    bool needsRunning = false; ///< The stored state refuses it with notices::engineLost.
    bool fansOut = false;      ///< If the subject is a group's element, it runs for each member. Its answer is empty.
    bool staysOnSite = false;  ///< It works with local files, and is refused where its element is on another site.
    bool boundToRun = false; ///< It means nothing to the next run of the engine, so a client does not repeat it there.
    std::optional<std::chrono::seconds> timeout; ///< How long a client of the control socket waits for the answer.
    bool servesReplication = false; ///< Any site on one of this site's routes may send it, and not only an operator.

    [[nodiscard]] constexpr bool rewires() const { return effect == Effect::Rewires || effect == Effect::AdoptsFile; }
};

/// The two numbers are sent between releases, and so never change. Commands with one type of answer share its number.
struct CommandSpec {
    const char* name = "";
    std::size_t number = 0;
    std::size_t answerNumber = 0;
    CommandRoute route;
};

/// Marks a field whose text, or whose map's keys, NameTranslator must translate.
enum class Holds {
    Other,
    Name,      ///< An element's name.
    QueueName, ///< A queue's name, or a splitQueueName().
    ErrorId,
};

/// Declared only for AnswerOf.
template <typename Result, typename C, typename Context>
Result resultOf(Result (C::*handler)(Context&) const);
template <typename Result, typename Context>
Result resultOf(Result (*handler)(Context&));

/// The type of a command's answer: what its handler returns, or std::monostate if that is nothing.
template <typename C, typename Result = decltype(resultOf(&C::run))>
using AnswerOf = std::conditional_t<std::is_void_v<Result>, std::monostate, Result>;

/// An error's id is its apply's name, a colon and a number.
inline std::string applyOfError(const std::string& id) {
    return id.substr(0, id.rfind(':'));
}

/// Holds any one command.
class Command {
public:
    template <typename C>
    requires requires { C::spec.route; }
    Command(C command) : m_spec(&C::spec), m_value(std::move(command)) {} // NOLINT(google-explicit-constructor)

    [[nodiscard]] const CommandSpec& spec() const { return *m_spec; }
    [[nodiscard]] const CommandRoute& route() const { return m_spec->route; }
    /// Null where the command is of another type.
    template <typename C>
    [[nodiscard]] const C* getIf() const {
        return std::any_cast<C>(&m_value);
    }

private:
    const CommandSpec* m_spec;
    std::any m_value;
};

/// Holds the answer to any one command.
class Answer {
public:
    Answer() = default;
    template <typename T>
    requires(!std::is_same_v<T, Answer>) explicit Answer(T value) : m_value(std::move(value)) {}

    template <typename T>
    [[nodiscard]] bool holds() const {
        return m_value.type() == typeid(T);
    }
    /// Both require holds<T>().
    template <typename T>
    [[nodiscard]] const T& get() const& {
        return std::any_cast<const T&>(m_value);
    }
    template <typename T>
    [[nodiscard]] T get() && {
        return std::any_cast<T>(std::move(m_value));
    }

private:
    std::any m_value = std::monostate();
};

} // namespace redoweave
