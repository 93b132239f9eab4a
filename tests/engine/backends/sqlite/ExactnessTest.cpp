// Random schemas and statements from a second process: at each commit, the miner and the target agree with SQL.

#include "engine/platform/File.h"
#include "tests/engine/backends/sqlite/Pipeline.h"
#include "tests/engine/backends/sqlite/Workload.h"
#include "tests/support/Roles.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdio>

using namespace redoweave;
using namespace redoweave::test;

namespace {

using Action = Workload::Action;

constexpr int stepsPerRound = 100;

/// Performs each action that comes in on standard input, a socket, and answers with its statements.
const bool workloadRole = registerRole("workload", [](const QStringList& arguments) {
    Workload workload(arguments.at(0).toStdString(), arguments.at(1).toULongLong());
    for (Action action{}; ::recv(STDIN_FILENO, &action, 1, 0) == 1;) {
        const std::string script = workload.perform(action);
        const std::size_t size = script.size();
        ::send(STDIN_FILENO, &size, sizeof size, MSG_NOSIGNAL);
        ::send(STDIN_FILENO, script.data(), size, MSG_NOSIGNAL);
    }
});

/// A workload in a process of its own, so that it meets the source's locks as an application does.
class Application {
public:
    Application(const std::filesystem::path& file, std::uint64_t seed) {
        std::array<int, 2> ends{};
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
            throwFileError(file);
        }
        m_socket = Descriptor(ends[0]);
        const Descriptor theirs(ends[1]);
        startRole(m_process, {"workload", file.c_str(), QString::number(seed)}, theirs.get());
    }
    ~Application() {
        m_socket = Descriptor();
        m_process.waitForFinished(-1);
    }
    Application(const Application&) = delete;
    Application& operator=(const Application&) = delete;

    void perform(Action action) {
        std::size_t size = 0;
        if (::send(m_socket.get(), &action, 1, MSG_NOSIGNAL) != 1 ||
            ::recv(m_socket.get(), &size, sizeof size, MSG_WAITALL) != sizeof size) {
            throw std::runtime_error("The application ended");
        }
        m_script.resize(m_script.size() + size);
        if (size > 0) {
            ::recv(m_socket.get(), &m_script[m_script.size() - size], size, MSG_WAITALL);
        }
    }

    void note(const std::string& comment) { m_script += "-- " + comment + "\n"; }
    [[nodiscard]] const std::string& script() const { return m_script; }

private:
    QProcess m_process;
    Descriptor m_socket;
    std::string m_script;
};

struct Tally {
    std::uint64_t commits = 0; ///< Those that gave LCRs.
    std::uint64_t lcrs = 0;
    std::uint64_t resumptions = 0;
    std::uint64_t catchUps = 0;
};

void requireNone(const char* what, const std::string& fault) {
    if (!fault.empty()) {
        throw std::runtime_error(what + fault);
    }
}

void verify(const Pipeline& pipeline, const Pipeline::Outcome& outcome) {
    requireNone("The mined rows differ from SQL's:", pipeline.minedDifference());
    requireNone("The target has a conflict: ", outcome.conflict ? describe(*outcome.conflict) : "");
    requireNone("The target differs:", pipeline.appliedDifference());
}

/// What the application does while nothing follows its log.
void leaveGap(Application& application, Dice& dice) {
    application.note("capture is closed");
    for (std::size_t left = dice.below(6); left > 0; --left) {
        application.perform(dice.among<Action>({Action::Commit, Action::Commit, Action::Commit, Action::Commit,
                                                Action::Commit, Action::Checkpoint, Action::Restart, Action::Resize}));
    }
}

void playRound(const Scratch& scratch, Application& application, Dice dice, Tally& tally) {
    for (std::size_t left = 1 + dice.below(15); left > 0; --left) {
        application.perform(Action::Commit);
    }
    Pipeline pipeline(scratch.path(), {.apply = {.allowDuplicateRows = true},
                                       .keepAllOldValues = dice.oneIn(2),
                                       .chunkSize = dice.among<std::size_t>({200, 1U << 18U})});
    application.note("the copy is taken");
    verify(pipeline, pipeline.start());
    for (int step = 0; step < stepsPerRound; ++step) {
        const bool closed = dice.oneIn(15);
        if (closed) {
            pipeline.close();
            leaveGap(application, dice);
        } else {
            application.perform(dice.oneIn(6) ? dice.among<Action>({Action::Checkpoint, Action::Restart})
                                              : Action::Commit);
        }
        application.note("mined");
        const Pipeline::Outcome outcome = pipeline.mine();
        verify(pipeline, outcome);
        requireNone("A catch-up ", outcome.catchUp && !closed ? "while the log was followed" : "");
        tally.commits += outcome.lcrs.empty() ? 0 : 1;
        tally.lcrs += outcome.lcrs.size();
        (outcome.catchUp ? tally.catchUps : tally.resumptions) += closed ? 1 : 0;
    }
}

int setting(const char* name, int otherwise) {
    return qEnvironmentVariableIsSet(name) ? qEnvironmentVariableIntValue(name) : otherwise;
}

} // namespace

class ExactnessTest : public QObject {
    Q_OBJECT

private slots:
    void minesAndAppliesWhatSqlSees_data() {
        QTest::addColumn<int>("seed");
        for (int round = 0; round < setting("REDOWEAVE_ROUNDS", 20); ++round) {
            const int seed = setting("REDOWEAVE_SEED", 1) + round;
            QTest::addRow("seed %d", seed) << seed;
        }
    }

    void minesAndAppliesWhatSqlSees() {
        QFETCH(int, seed);
        const Scratch scratch;
        Application application(scratch / "source.db", static_cast<std::uint64_t>(seed));
        const std::uint64_t before = m_tally.commits;
        try {
            playRound(scratch, application, Dice(~static_cast<std::uint64_t>(seed)), m_tally);
        } catch (const std::exception& exception) {
            const auto file = std::filesystem::temp_directory_path() / ("redoweave-" + std::to_string(seed) + ".sql");
            replaceFile(file, application.script());
            QFAIL((std::string(exception.what()) + "\nThe statements are in " + file.string()).c_str());
        }
        QVERIFY(m_tally.commits > before);
    }

    void cleanupTestCase() const {
        qInfo().nospace() << m_tally.commits << " commits with " << m_tally.lcrs << " LCRs, " << m_tally.resumptions
                          << " resumptions, " << m_tally.catchUps << " catch-ups";
    }

private:
    Tally m_tally;
};

REDOWEAVE_SUITE(ExactnessTest)
#include "ExactnessTest.moc"
