#pragma once

#include "app/cli/Subcommand.h"
#include "engine/runtime/move/CutOver.h"

/// What the subcommands of a move share. They run on the main thread, and throw Error.
namespace redoweave::cli {

/// The engine that runs the file, or else one that runs until the client is destroyed. Null if the file has errors.
/// `regardless` starts one whatever is wrong with the databases, and whatever the last edit has stranded.
std::unique_ptr<Client> runningEngine(const std::string& file, bool regardless = false);

/// Runs a cut-over until it ends or a signal comes, and prints its progress and what it finds.
CutOverReport runCutOver(Client& engine, const Topology& written, const CutOverRequest& request);

/// A subcommand's line, for a person to paste into a shell.
std::string commandLine(const std::vector<std::string>& words);

} // namespace redoweave::cli
