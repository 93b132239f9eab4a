#include "app/cli/Commands.h"
#include "app/cli/Loading.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Messages.h"
#include "engine/messages/EnqueueBatch.h"
#include "engine/platform/StandardStreams.h"
#include "engine/runtime/Session.h"

#include <thread>

namespace redoweave::cli {

Exit enqueue(const Arguments& arguments) {
    const auto topology = loadStructure(arguments.file);
    if (!topology) {
        return Exit::WrongInput;
    }
    const EnqueueBatch batch(*topology, arguments.element, readInput, "stdin");
    const auto deadline =
        std::chrono::steady_clock::now() + std::chrono::duration<double>(arguments.timeout.value_or(10));
    for (; batch.messages() > 0; std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
        try {
            attachOrOpenState(*topology)->ask(command::Enqueue{arguments.element, batch.id(), arguments.tag});
            break;
        } catch (const Error& error) {
            if (!notices::enqueueRefused.matches(error.notice()) || std::chrono::steady_clock::now() >= deadline) {
                throw;
            }
        }
    }
    return Exit::Done;
}

} // namespace redoweave::cli
