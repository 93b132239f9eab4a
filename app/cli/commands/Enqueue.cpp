#include "app/cli/Subcommand.h"

#include "engine/base/notices/Messages.h"
#include "engine/messages/EnqueueBatch.h"
#include "engine/platform/StandardStreams.h"

#include <thread>

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::string queue;
    std::string tag;
    std::optional<double> timeout;

    std::vector<Option> options{option::element("QUEUE", queue),
                                {"--tag", &tag, "The transaction's tag, for rules", "TAG"},
                                option::timeout(timeout, "How long to wait while the queue is full (10)")};
};

Exit enqueue(const Arguments& arguments, const Topology& topology) {
    const EnqueueBatch batch(topology, arguments.queue, readInput, "stdin");
    const auto deadline = Steady::now() + std::chrono::duration<double>(arguments.timeout.value_or(10));
    for (; batch.messages() > 0; std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
        try {
            attachOrOpenState(topology)->ask(command::Enqueue{arguments.queue, batch.id(), arguments.tag});
            break;
        } catch (const Error& error) {
            if (!notices::enqueueRefused.matches(error.notice()) || Steady::now() >= deadline) {
                throw;
            }
        }
    }
    return Exit::Done;
}

const Subcommand subcommand({180, "enqueue", "Enqueue JSON Lines from standard input, as one transaction",
                             "shop.toml shop < orders.jsonl"},
                            enqueue);

} // namespace
} // namespace redoweave::cli
