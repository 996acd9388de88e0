"""The statistics: confidence intervals, verdicts and ratings. Nothing here knows about cards."""
