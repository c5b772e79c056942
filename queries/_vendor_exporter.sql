-- Which of its two exporters the vendor uses for a capture. They draw some things differently.
--
-- column is_native: Whether it is the one in C++, and not the one in Python.
SELECT
    coalesce(max(chip), 'Ascend910B') IN ('Ascend910B', 'Ascend950')
        AND (SELECT count(*) = 0 FROM core_samples) AS is_native
FROM captures
