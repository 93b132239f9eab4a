#include "app/cli/Subcommand.h"
#include "engine/base/notices/Messages.h"
#include "engine/platform/FileLock.h"
#include "engine/platform/StandardStreams.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/StoredNames.h"

#include <cstdio>
#include <utility>

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::string client;
    std::optional<std::uint64_t> most;

    std::vector<Option> options{option::element("CLIENT", client),
                                {"--max", &most, "Take no more than this many", "N", std::pair(0.0, 1e18)}};
};

/// Makes two readers of one client take turns, or both would get the same messages.
File lockMailbox(const Topology& topology, const ClientSpec& client) {
    const std::filesystem::path lock =
        mailboxOf(topology.file, storedNameOf(*topology.nodeOfQueue(client.queue)), storedNameOf(client)) += ".lock";
    createPrivateFolder(lock.parent_path());
    File file(lock, File::Mode::Create);
    lockFile(file);
    return file;
}

/// Waits until the program behind a pipe has read all that is in it, and throws if that program ends first. A long wait
/// is explained once, since a parent that reads only after this process has ended would wait for ever.
void awaitReader(bool& explained) {
    awaitOutputRead([&] {
        if (!std::exchange(explained, true)) {
            complain("warning: Waiting for the pipe to be read, since messages are acknowledged only then. A program "
                     "that reads after dequeue has ended must give it a file instead.");
        }
    });
}

/// Throws unless the lines have left this process, and are on disk where they go to a file.
void deliver(const std::vector<std::string>& lines) {
    for (const std::string& line : lines) {
        if (std::fputs(printableJson(line).c_str(), stdout) == EOF || std::fputc('\n', stdout) == EOF) {
            throwFileError("stdout");
        }
    }
    syncOutput();
}

/// Each command uses a new engine Client, so that a slow reader does not keep an engine from starting.
Exit dequeue(const Arguments& arguments, const Topology& topology) {
    const std::string& name = arguments.client;
    requireOneOf(name, namesOf(topology.clients), notices::noSuchClient);
    const File turn = lockMailbox(topology, *named(topology.clients, name));
    bool waitExplained = false;
    // Takes only the messages that were waiting at the start, however fast more arrive.
    for (std::uint64_t left = arguments.most.value_or(UINT64_MAX); left > 0;) {
        const MailboxPage mail = attachOrOpenState(topology)->ask(command::Dequeue{name, left});
        if (mail.lines.empty()) {
            break;
        }
        deliver(mail.lines);
        awaitReader(waitExplained);
        attachOrOpenState(topology)->ask(command::Acknowledge{name, mail.receipt});
        left = std::min(left, mail.waiting) - std::min<std::uint64_t>(mail.waiting, mail.lines.size());
    }
    const Condition condition = attachOrOpenState(topology)->snapshot().clients[name].condition;
    if (condition.notice && condition.state != State::Paused) {
        complain("warning: " + worded(*condition.notice));
    }
    return Exit::Done;
}

const Subcommand subcommand({190, "dequeue", "Print what waits for a client, and then acknowledge it",
                             "shop.toml billing --max 100"},
                            dequeue);

} // namespace
} // namespace redoweave::cli
