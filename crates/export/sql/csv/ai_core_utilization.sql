-- from: core_metrics
{cube_samples}
