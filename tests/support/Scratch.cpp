#include "tests/support/Scratch.h"

#include "engine/base/Sqlite.h"
#include "tests/support/Roles.h"

#include <QDir>

#include <iostream>
#include <iterator>

namespace redoweave::test {
namespace {

QString literal(const Value& value) {
    const QByteArray bytes(value.bytes.data(), static_cast<qsizetype>(value.bytes.size()));
    switch (value.type) {
    case ValueType::Integer:
        return QString::number(value.integer);
    case ValueType::Real:
        return QString::number(value.real, 'g', 17) + "r";
    case ValueType::Text:
        return bytes.isValidUtf8() ? "'" + QString::fromUtf8(bytes) + "'" : "t'" + QString(bytes.toHex()) + "'";
    case ValueType::Blob:
        return "x'" + QString(bytes.toHex()) + "'";
    default:
        return "NULL";
    }
}

QStringList rowsOf(sql::Database& database, const std::string& query) {
    QStringList rows;
    for (auto statement = database.prepare(query); statement.step();) {
        QStringList values;
        for (int column = 0; column < statement.columnCount(); ++column) {
            values << literal(statement.value(column));
        }
        rows << values.join(",");
    }
    return rows;
}

std::string standardInput() {
    return {std::istreambuf_iterator<char>(std::cin), {}};
}

const bool writer = registerRole("write", [](const QStringList& arguments) {
    sql::Database(arguments.at(0).toStdString(), static_cast<sql::Open>(arguments.at(1).toInt()))
        .execute(standardInput());
});

const bool reader = registerRole("read", [](const QStringList& arguments) {
    for (const QString& row : queryRows(arguments.at(0).toStdString(), standardInput())) {
        std::cout << row.toUtf8().toHex().toStdString() << '\n';
    }
});

void executeAsApplication(const std::filesystem::path& file, sql::Open mode, const std::string& script) {
    if (applicationHasOwnSqlite()) {
        runRole({"write", file.c_str(), QString::number(static_cast<int>(mode))}, script);
    } else {
        sql::Database(file, mode).execute(script);
    }
}

} // namespace

Scratch::Scratch() : m_folder(QDir::tempPath() + "/redoweave 试验 XXXXXX") {}

std::filesystem::path Scratch::path() const {
    return m_folder.path().toStdString();
}

void createDatabase(const std::filesystem::path& file, const std::string& script) {
    executeAsApplication(file, sql::Open::Create, "PRAGMA synchronous=OFF;" + script + ";PRAGMA journal_mode=WAL");
}

void runSql(const std::filesystem::path& file, const std::string& script) {
    executeAsApplication(file, sql::Open::ReadWrite, "PRAGMA secure_delete=OFF; PRAGMA synchronous=OFF;" + script);
}

QStringList queryRows(const std::filesystem::path& file, const std::string& query) {
    try {
        sql::Database database(file, sql::Open::ReadWrite);
        return rowsOf(database, query);
    } catch (const Error& error) {
        return {error.what()};
    }
}

QStringList queryAsApplication(const std::filesystem::path& file, const std::string& query) {
    QStringList rows;
    for (const QString& line : QString(runRole({"read", file.c_str()}, query)).split('\n', Qt::SkipEmptyParts)) {
        rows << QString::fromUtf8(QByteArray::fromHex(line.toLatin1()));
    }
    return rows;
}

QStringList contents(const std::filesystem::path& file) {
    try {
        sql::Database database(file, sql::Open::ReadWrite);
        database.execute("BEGIN");
        QStringList all;
        auto tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0 "
                                       "AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_redoweave*'");
        while (tables.step()) {
            const std::string name(tables.text(0));
            all << QString::fromStdString(name);
            for (const QString& row : rowsOf(database, "SELECT * FROM " + sql::quoted(name))) {
                all << QString::fromStdString(name) + ": " + row;
            }
        }
        all.sort();
        return all;
    } catch (const Error& error) {
        return {error.what()};
    }
}

} // namespace redoweave::test
