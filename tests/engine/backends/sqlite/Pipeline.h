#pragma once

#include "engine/apply/TargetSession.h"
#include "engine/spi/Source.h"
#include "tests/engine/backends/sqlite/RowModel.h"

namespace redoweave::test {

/// Mines source.db of a folder into a RowModel and, through chunks, into target.db, with no queue between.
class Pipeline {
public:
    struct Options {
        ApplySpec apply;
        bool keepAllOldValues = true;
        std::size_t chunkSize = 4096;
    };

    struct Outcome {
        Lines lcrs;
        std::optional<Notice> conflict; ///< The target's first. It then keeps nothing of these LCRs.
        bool catchUp = false;
    };

    Pipeline(std::filesystem::path folder, Options options);

    /// Opens the source for the first time, and copies it.
    Outcome start();
    /// Takes all that has been committed, having opened the source from its checkpoint if it is closed.
    Outcome mine();
    void close() { m_source.reset(); }

    /// How the model differs from what SQL sees in the source. Empty where it does not.
    [[nodiscard]] std::string minedDifference() const;
    /// How the target differs from the source. Empty where it does not.
    [[nodiscard]] std::string appliedDifference() const;

private:
    void open();
    void commit();
    Outcome pass(WriteMode writeMode, const std::function<void(ChangeSink&)>& produce);
    std::optional<Conflict> apply(const std::vector<ChunkPtr>& chunks, WriteMode writeMode);

    std::filesystem::path m_folder;
    Options m_options;
    std::string m_checkpoint;
    std::unique_ptr<Source> m_source;
    std::unique_ptr<TargetSession> m_target;
    RowModel m_model;
};

} // namespace redoweave::test
