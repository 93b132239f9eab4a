#pragma once

#include "tests/app/Bus.h"

namespace redoweave::test {

/// An enrolled fleet on a bus of its own: shops that send their sales to the office, which is the operator.
class Shops : public Sites {
public:
    /// Enrolls the office and the shops "north" and "south", and starts the bus.
    Shops() : m_enrolled(enroll(topology("'north', 'south'"))), m_bus(*this / "bus", m_port) {
        open("north");
        open("south");
    }

    /// Its file, with these members, which are written as in TOML.
    [[nodiscard]] std::string topology(const std::string& members) const;

    void open(const std::string& shop) const {
        createDatabase(*this / shop / "shop.db", "CREATE TABLE sale(id INTEGER PRIMARY KEY, v)");
        sell(shop);
    }
    void sell(const std::string& shop) const {
        runSql(*this / shop / "shop.db", "INSERT INTO sale(v) VALUES ('sold at " + shop + "')");
    }
    /// How many of each shop's sales the office has.
    [[nodiscard]] QString sales() const {
        return queryRows(*this / "office/all.db", "SELECT substr(shop, 6), count(*) FROM sale GROUP BY 1").join(' ');
    }

    [[nodiscard]] const Outcome& enrolled() const { return m_enrolled; }
    [[nodiscard]] NatsServer& bus() { return m_bus; }

private:
    int m_port = reservePort();
    Outcome m_enrolled;
    NatsServer m_bus;
};

} // namespace redoweave::test
