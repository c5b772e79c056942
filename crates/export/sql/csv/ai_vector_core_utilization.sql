-- from: core_metrics
{vector_samples}
