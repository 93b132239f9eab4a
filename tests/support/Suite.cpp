#include "tests/support/Suite.h"

#include "tests/support/Roles.h"

#include <map>
#include <memory>

#include <QTemporaryDir>

namespace redoweave::test {
namespace {

std::map<QString, SuiteFactory>& suites() {
    static std::map<QString, SuiteFactory> all;
    return all;
}

} // namespace

bool registerSuite(const char* name, SuiteFactory factory) {
    return suites().emplace(name, factory).second;
}

int runSuites(int argc, char** argv) {
    QStringList arguments;
    for (int i = 0; i < argc; ++i) {
        arguments << QString::fromLocal8Bit(argv[i]);
    }
    if (arguments.value(1) == "--role") {
        return playRole(arguments.mid(2));
    }
    const QTemporaryDir keys;
    qputenv("REDOWEAVE_KEYS", keys.path().toLocal8Bit());
    const QString wanted = argc > 1 && argv[1][0] != '-' ? arguments.takeAt(1) : QString();
    int ran = 0;
    int failures = 0;
    for (const auto& [name, factory] : suites()) {
        if (wanted.isEmpty() || wanted == name) {
            const std::unique_ptr<QObject> suite(factory());
            failures += QTest::qExec(suite.get(), arguments);
            ++ran;
        }
    }
    if (ran == 0) {
        qCritical("No suite is named %s", qPrintable(wanted));
    }
    return ran > 0 && failures == 0 ? 0 : 1;
}

} // namespace redoweave::test
