#include "app/cli/Subcommand.h"

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    bool discard = false;

    std::vector<Option> options{option::discard(discard)};
};

Exit reload(const Arguments& arguments) {
    const auto topology =
        loadRunnable(arguments.file, {}, attachToEngine(std::filesystem::absolute(arguments.file)) != nullptr);
    if (!topology) {
        return Exit::WrongInput;
    }
    const std::unique_ptr<Client> engine = attachToEngine(topology->file);
    if (!engine) {
        say("No engine is running. The next one will read the file as it is now.");
        return Exit::Done;
    }
    const std::vector<std::string> changed = engine->ask(command::Reload{arguments.discard});
    say(changed.empty() ? "No element has changed." : "Changed: " + joined(changed) + ".");
    return Exit::Done;
}

const Subcommand subcommand({120, "reload", "Have the running engine take up the edited file", "shop.toml"}, reload);

} // namespace
} // namespace redoweave::cli
