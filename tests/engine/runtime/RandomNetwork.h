#pragma once

#include "tests/engine/backends/sqlite/Dice.h"
#include "tests/engine/runtime/Fixture.h"

#include <set>

namespace redoweave::test {

/// A random topology with random rules, its applications, and a plain model of where their rows belong. The model
/// shares no code with the engine. Each application writes only rows of its own, so there are no conflicts.
class RandomNetwork {
public:
    explicit RandomNetwork(std::uint64_t seed);

    [[nodiscard]] Fixture& fixture() { return m_fixture; }
    [[nodiscard]] std::vector<std::string> switches() const;
    /// One transaction of one application.
    void write();
    /// The first node that does not hold what the model says, with both sides. Empty if there is none.
    [[nodiscard]] QString difference() const;

private:
    struct ModelRow {
        std::string table;
        int id = 0;
        int a = 0;
        int b = 0;
    };
    struct Sieve {
        enum class Kind { Nothing, OnlyT, NotU, EvenA, RaiseB, NotOrigin };
        Kind kind = Kind::Nothing;
        std::string origin;
    };
    using Holdings = std::map<std::string, std::set<std::string>>;

    void addNodes();
    void addWires();
    void addRules(const std::string& element);
    [[nodiscard]] std::optional<ModelRow> sieved(const std::string& element, const std::string& origin,
                                                 ModelRow row) const;
    void send(const std::string& origin, const std::string& node, const ModelRow& row,
              const std::set<std::string>& passed, Holdings& holdings) const;
    void capture(const std::string& node, const ModelRow& row, const std::set<std::string>& passed,
                 Holdings& holdings) const;

    Dice m_dice;
    Fixture m_fixture;
    std::map<std::string, Sieve> m_sieves;
    std::map<std::string, std::vector<ModelRow>> m_written; ///< By node.
    int m_lastId = 0;
};

} // namespace redoweave::test
