set(CMAKE_AUTOMOC ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O0")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
# Qt's two other definitions are paths, which would keep ccache from sharing the tests between checkouts.
set_property(TARGET Qt6::Test PROPERTY INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)

file(GLOB harness CONFIGURE_DEPENDS support/*.cpp)
add_library(redoweave_harness OBJECT ${harness})
target_link_libraries(redoweave_harness PUBLIC redoweave_engine Qt6::Test PostgreSQL::PostgreSQL)

# What `./dev test quick` runs: the short suites, and a longer one for each main path. Keep them under a minute together.
set(quick
    BorrowedSource Bulk Check Chunk Compare Conflict Control Copy Examples FileMessage Flow Forecast Gap Groups Help
    History Hold Lane Layering MessageLine Miner Output Pages PostgresFromSqlite PostgresValues Recovery Rewriting
    RowRules RuleSafety Saving SchemaRules Status SiteAccess StoredState Target TopologyFile Trace Translation
    VerifiedTarget WalReset Windows Wire)
list(TRANSFORM quick APPEND Test)
file(GLOB_RECURSE suites *Test.cpp)
foreach(suite IN LISTS quick)
    if(NOT suites MATCHES "/${suite}\\.cpp")
        message(FATAL_ERROR "The list of quick suites names ${suite}, which does not exist.")
    endif()
endforeach()

# Links the suites (*Test.cpp) and helpers under FOLDER into one program. CTest runs each suite in its own process.
function(redoweave_tests name folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE redoweave_harness ${ARGN})
    redoweave_precompile(${name} <QProcess> <QTest> <engine/runtime/Engine.h>)
    # Without this, moc does not run for a file that the glob has only just found.
    set_target_properties(${name} PROPERTIES AUTOGEN_TARGET_DEPENDS "${sources}")
    list(FILTER sources INCLUDE REGEX "Test\\.cpp$")
    foreach(source IN LISTS sources)
        get_filename_component(suite ${source} NAME_WE)
        get_filename_component(home ${source} DIRECTORY)
        get_filename_component(label ${home} NAME)
        # Suites that need a newer database than Debian's exist only for `./dev test versions`.
        if(label STREQUAL "versions")
            add_test(NAME ${suite} COMMAND ${name} ${suite} CONFIGURATIONS versions)
        else()
            add_test(NAME ${suite} COMMAND ${name} ${suite})
        endif()
        set_tests_properties(${suite} PROPERTIES LABELS ${label} TIMEOUT 900 ENVIRONMENT QT_QPA_PLATFORM=offscreen)
        if(suite IN_LIST quick)
            set_property(TEST ${suite} APPEND PROPERTY LABELS quick)
        endif()
    endforeach()
endfunction()

add_subdirectory(engine)
add_subdirectory(fuzz)
add_subdirectory(app)
add_test(NAME InstallTest COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/run ${PROJECT_BINARY_DIR})
add_test(NAME ConfigureWithoutQtTest
         COMMAND ${CMAKE_COMMAND} --fresh -S ${PROJECT_SOURCE_DIR} -B without-qt -G ${CMAKE_GENERATOR}
                 -DREDOWEAVE_WINDOW=OFF -DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON)
# Debian's Qt is not instrumented, so the thread sanitizer would take each queued signal for a race.
if(NOT REDOWEAVE_SANITIZE STREQUAL "thread")
    add_subdirectory(ui)
    add_subdirectory(bench)
endif()
