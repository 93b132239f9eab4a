#include "engine/platform/Program.h"

#include "engine/base/Lists.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace redoweave {
namespace {

File memoryFile(const std::filesystem::path& subject) {
    Descriptor descriptor(::memfd_create("output", MFD_CLOEXEC));
    throwFileErrorIf(!descriptor, subject);
    return {subject, std::move(descriptor)};
}

std::string contentsOf(const File& file) {
    std::string bytes(file.size(), '\0');
    bytes.resize(file.read(0, bytes));
    return bytes;
}

std::vector<char*> nullTerminated(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    std::ranges::transform(texts, std::back_inserter(pointers), [](std::string& text) { return text.data(); });
    pointers.push_back(nullptr);
    return pointers;
}

} // namespace

Program::Program(const std::filesystem::path& file, std::vector<std::string> arguments,
                 const std::map<std::string, std::string>& variables)
    : m_output(memoryFile(file)), m_errors(memoryFile(file)) {
    arguments.insert(arguments.begin(), file.string());
    std::vector<std::string> environment =
        mapEach(variables, [](const auto& variable) { return variable.first + "=" + variable.second; });
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (const std::string text = *entry; !variables.contains(text.substr(0, text.find('=')))) {
            environment.push_back(text);
        }
    }
    posix_spawn_file_actions_t files;
    ::posix_spawn_file_actions_init(&files);
    ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    ::posix_spawn_file_actions_adddup2(&files, m_output.descriptor(), STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&files, m_errors.descriptor(), STDERR_FILENO);
    errno = ::posix_spawn(&m_id, file.c_str(), &files, nullptr, nullTerminated(arguments).data(),
                          nullTerminated(environment).data());
    ::posix_spawn_file_actions_destroy(&files);
    throwFileErrorIf(errno != 0, file);
}

Program::~Program() {
    if (m_id > 0) {
        ::kill(m_id, SIGKILL);
        while (::waitpid(m_id, nullptr, 0) < 0 && errno == EINTR) {
        }
    }
}

Program::Outcome Program::finish(const std::function<void()>& checkInterrupt) {
    int status = -1;
    for (; ::waitpid(m_id, &status, WNOHANG) == 0; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
        if (checkInterrupt) {
            checkInterrupt();
        }
    }
    m_id = -1;
    return {status == 0, contentsOf(m_output), contentsOf(m_errors)};
}

bool isTrustedPath(const std::filesystem::path& file) {
    std::error_code failure;
    if (std::filesystem::canonical(file, failure) != file) {
        return false;
    }
    for (std::filesystem::path path = file; path.has_relative_path(); path = path.parent_path()) {
        struct stat status {};
        // In a sticky folder, nobody can replace another's entry.
        if (::stat(path.c_str(), &status) != 0 || (status.st_uid != 0 && status.st_uid != ::geteuid()) ||
            ((status.st_mode & S_IWOTH) != 0 && (status.st_mode & S_ISVTX) == 0)) {
            return false;
        }
    }
    return true;
}

} // namespace redoweave
