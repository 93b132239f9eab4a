find_package(PostgreSQL 14 REQUIRED GLOBAL)
target_link_libraries(redoweave_engine PRIVATE PostgreSQL::PostgreSQL)
