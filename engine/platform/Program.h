#pragma once

#include "engine/platform/File.h"

#include <functional>
#include <map>
#include <vector>

namespace redoweave {

/// Another program, which runs from construction on with no input. The destructor kills it. Used by one thread.
class Program {
public:
    struct Outcome {
        bool succeeded = false;
        std::string output;
        std::string errors;
    };

    /// `variables` are added to this process's environment. Throws Error where the program cannot be started.
    Program(const std::filesystem::path& file, std::vector<std::string> arguments,
            const std::map<std::string, std::string>& variables = {});
    ~Program();
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;

    /// Waits for its end. `checkInterrupt` is called meanwhile, and may throw or be null.
    Outcome finish(const std::function<void()>& checkInterrupt);

private:
    File m_output;
    File m_errors;
    int m_id = -1;
};

/// Whether only root and this process's user can change what a path leads to.
bool isTrustedPath(const std::filesystem::path& file);

} // namespace redoweave
