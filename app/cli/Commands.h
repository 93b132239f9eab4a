#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// The subcommands of redoweave-cli, a file for each. They run on the main thread, and return a status or throw Error.
namespace redoweave::cli {

enum class Exit {
    Done = 0,
    Problem = 1,    ///< The command ran and met a problem.
    WrongInput = 2, ///< The usage, topology or input is wrong. Nothing was changed.
};

/// The parsed options and arguments of all subcommands. Each subcommand reads only its own.
struct Arguments {
    std::string file;
    std::string element;
    std::vector<std::string> tables;
    std::string table;
    std::vector<std::string> key;
    std::vector<std::string> by;
    std::string supplemental = "all";
    std::optional<std::string> retry;
    std::optional<std::string> remove;
    std::optional<std::string> show;
    std::string method;
    std::optional<double> timeout;
    std::optional<std::uint64_t> most;
    std::uint64_t scn = 0;
    std::string tag;
    std::string site;
    std::vector<std::string> sites;
    std::string metrics;
    std::string newName;
    bool discard = false;
    bool acceptDeploy = false;
    bool check = false;
    bool members = false;
    double seconds = 15;
    bool once = false;
    bool json = false;
    bool clear = false;
    bool repair = false;
    bool withoutDeletes = false;
};

Exit check(const Arguments& arguments);
Exit run(const Arguments& arguments);
Exit wait(const Arguments& arguments);
Exit status(const Arguments& arguments);
Exit enable(const Arguments& arguments);
Exit disable(const Arguments& arguments);
Exit log(const Arguments& arguments);
Exit trace(const Arguments& arguments);
Exit errors(const Arguments& arguments);
Exit conflicts(const Arguments& arguments);
Exit compare(const Arguments& arguments);
Exit reload(const Arguments& arguments);
Exit copy(const Arguments& arguments);
Exit cutOver(const Arguments& arguments);
Exit resume(const Arguments& arguments);
Exit enqueue(const Arguments& arguments);
Exit dequeue(const Arguments& arguments);
Exit browse(const Arguments& arguments);
Exit rewind(const Arguments& arguments);
Exit split(const Arguments& arguments);
Exit merge(const Arguments& arguments);
Exit deploy(const Arguments& arguments);
Exit rename(const Arguments& arguments);
Exit retire(const Arguments& arguments);
Exit demo(const Arguments& arguments);

} // namespace redoweave::cli
