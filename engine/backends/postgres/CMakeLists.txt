find_package(PostgreSQL 14 REQUIRED GLOBAL)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
target_sources(redoweave_engine PRIVATE ${sources})
target_link_libraries(redoweave_engine PRIVATE PostgreSQL::PostgreSQL)
