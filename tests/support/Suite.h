#pragma once

#include <QObject>
#include <QTest>

namespace redoweave::test {

using SuiteFactory = QObject* (*)();

bool registerSuite(const char* name, SuiteFactory factory);

/// Runs the suite that the first argument names, or all of them. Further arguments go to Qt Test.
int runSuites(int argc, char** argv);

} // namespace redoweave::test

/// Makes a Qt Test class known to runSuites(). Its file must bear its name.
#define REDOWEAVE_SUITE(Class)                                                                                         \
    [[maybe_unused]] static const bool registered##Class =                                                             \
        redoweave::test::registerSuite(#Class, []() -> QObject* { return new (Class); });
