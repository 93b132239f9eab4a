# `./dev bench` runs it: see docs/performance.md. The application and the peers are compiled as the engine is.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(replication_bench ${sources} ../../app/Rig.cpp ../../app/Bus.cpp)
set_target_properties(replication_bench PROPERTIES AUTOMOC OFF)
target_compile_definitions(replication_bench PRIVATE SQLITE_ENABLE_SESSION SQLITE_ENABLE_PREUPDATE_HOOK)
redoweave_precompile(replication_bench <QProcess>)
target_link_libraries(replication_bench PRIVATE redoweave_harness)
