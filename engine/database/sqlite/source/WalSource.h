#pragma once

#include "engine/database/Source.h"
#include "engine/database/sqlite/log/Gate.h"
#include "engine/database/sqlite/source/Miner.h"

namespace redoweave::sqlite {

/// Captures from a SQLite file by mining its write-ahead log: see docs/sqlite.md.
class WalSource final : public Source {
public:
    WalSource(std::filesystem::path file, bool switchToWal, SourceContext context);

    Mined mine(ChangeSink& sink) override;
    std::string checkpoint() override;
    void committed() override { m_shadow.apply(); }
    std::vector<std::string> copy(const std::vector<std::string>& tables, ChangeSink& sink,
                                  const CopyObserver& observer) override;
    [[nodiscard]] std::string encoding() const override;
    [[nodiscard]] std::uint64_t mark() const override { return m_miner.own().mark(); }
    [[nodiscard]] std::map<StreamId, Scn> applied() const override { return m_miner.own().whole(); }

private:
    struct Checkpoint {
        Shadow::Mark shadow;
        WalPosition position;
        std::uint64_t digest = 0;
    };

    static std::optional<Checkpoint> decode(const SourceContext& context);
    void attach();
    Mined catchUp(ChangeSink& sink);
    Commit scanFile();

    std::filesystem::path m_file;
    bool m_switchToWal;
    SourceContext m_context;
    std::optional<Checkpoint> m_recovered;
    Shadow m_shadow;
    Miner m_miner;
    std::optional<WalPosition> m_position; ///< Of the last mined commit. Absent before the first.
    Encoding m_encoding = Encoding::Utf8;
    std::optional<Gate> m_gate;
    bool m_gap = false; ///< The gate does not continue from m_position.
    Gate::Taken m_taken;
};

} // namespace redoweave::sqlite
