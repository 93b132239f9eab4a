#include "app/cli/Subcommand.h"
#include "engine/rules/KeyedHash.h"

namespace redoweave::cli {
namespace {

struct Arguments {
    std::vector<Option> options;
};

Exit key(const Arguments& /*arguments*/) {
    const std::string id = HashKey::create();
    say(keyedHashOf("COLUMN", id));
    complain("The key is in " + HashKey::fileOf(id).string() +
             ". Keep a copy: without it, no value can be hashed alike.");
    return Exit::Done;
}

const Subcommand subcommand({16, "key", "Make a key for keyed_hash(), and print the expression that uses it", ""}, key);

} // namespace
} // namespace redoweave::cli
