#include "app/cli/Subcommand.h"

namespace redoweave::cli {
namespace {

struct Arguments : FileArgument {
    std::string site;

    std::vector<Option> options{option::site(site), option::extensions()};
};

Exit check(const Arguments& arguments) {
    if (!loadChecked(arguments.file, arguments.site)) {
        return Exit::WrongInput;
    }
    say(arguments.file + ": no errors.");
    return Exit::Done;
}

const Subcommand subcommand({10, "check", "Report errors and warnings in a topology and its databases", "shop.toml"},
                            check);

} // namespace
} // namespace redoweave::cli
