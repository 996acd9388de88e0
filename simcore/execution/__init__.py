"""Play the games of matchups, on threads or on a cluster, and reduce them to exact sums."""
