#pragma once

#include <QTemporaryDir>

#include <filesystem>
#include <string>
#include <vector>

namespace redoweave::test {

/// A folder that goes with the test. Its name holds a space and a Chinese word, as users' folders do.
class Scratch {
public:
    Scratch();

    [[nodiscard]] std::filesystem::path path() const;
    [[nodiscard]] std::filesystem::path operator/(const std::string& name) const { return path() / name; }

private:
    QTemporaryDir m_folder;
};

/// Creates a database in WAL mode after running `script` in it.
void createDatabase(const std::filesystem::path& file, const std::string& script);

/// Runs `script` as an application would.
void runSql(const std::filesystem::path& file, const std::string& script);

/// The rows of `query`, each as its values' SQL literals joined by commas; or one line with the error.
QStringList queryRows(const std::filesystem::path& file, const std::string& query);

/// The same by the application's own SQLite, where that is not the system's: see Roles.h.
QStringList queryAsApplication(const std::filesystem::path& file, const std::string& query);

/// Every user table's rows, sorted, each as "table: values" with exact types and bytes.
QStringList contents(const std::filesystem::path& file);

} // namespace redoweave::test
