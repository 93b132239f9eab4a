#pragma once

#include "tests/app/Bus.h"
#include "tests/support/Line.h"

namespace redoweave::test {

/// A shop that sends one table to an office. One of the two reaches the bus over a Line.
class Pair : public Sites {
public:
    /// Waits for the first copy. `more` are further lines of the topology, which has dotted keys.
    Pair(const std::string& slowSite, Line::Quality quality, const std::string& more = {})
        : m_line(m_bus.port(), quality) {
        for (const std::string site : {"shop", "office"}) {
            write("bus.url = '" + (site == slowSite ? m_line.url() : m_bus.url()) +
                      "'\nbus.operators = ['office']\nnode.a = { sqlite = 'a.db', site = 'shop' }\n"
                      "node.b = { sqlite = 'b.db', site = 'office' }\ncapture.mine.node = 'a'\n"
                      "propagation.wire.from = 'a'\npropagation.wire.to = 'b'\napply.put.node = 'b'\n" +
                      more,
                  site.c_str());
        }
        createDatabase(source(), "CREATE TABLE t(id INTEGER PRIMARY KEY, v); INSERT INTO t(v) VALUES (1)");
        start("office shop");
        if (wait("shop") != 0) {
            throw std::runtime_error("The first copy did not arrive");
        }
    }

    [[nodiscard]] std::filesystem::path source() const { return *this / "shop/a.db"; }
    [[nodiscard]] std::filesystem::path target() const { return *this / "office/b.db"; }
    /// Commits one row of bytes that cannot be compressed.
    void insert(std::size_t bytes) const {
        runSql(source(), "INSERT INTO t(v) VALUES (randomblob(" + std::to_string(bytes) + "))");
    }
    [[nodiscard]] int arrived() const { return queryRows(target(), "SELECT count(*) - 1 FROM t").value(0).toInt(); }
    [[nodiscard]] NatsServer& bus() { return m_bus; }
    [[nodiscard]] Line& line() { return m_line; }

private:
    NatsServer m_bus;
    Line m_line;
};

} // namespace redoweave::test
