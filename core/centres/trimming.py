"""One step of trimmed k-means, exact but with no sort.

A place's *rank* is one integer: its cluster, then the bits of its squared distance, which sort as
the distance does. A histogram of ranks finds the bucket that a cluster's boundary falls in, and
bisection finds the boundary among that bucket's few places. The casts keep Numba from widening to
64 bits and from checking for negative indices; either would stop the loops from using SIMD.
"""

from typing import Any

from numpy import float32, int32, uint64

from ..compute.compiled import vector_step

Array = Any

MOST_CENTRES = 16  # a cluster's number takes four bits of a rank
DISTANCE_BITS = 27
LAST_RANK = 2**31 - 1
BUCKETS = 64  # to a cluster: four to each doubling of the squared distance
BUCKET_SHIFT = 17
FIRST_BUCKET = (127 - 11) * 4  # 127 is float32's exponent bias: buckets start at 2⁻¹¹ squared radii
END = 2**32 - 1


@vector_step
def rank_places(points: Array, centres: Array, ranks: Array, buckets: Array) -> None:
    """Assign each place to its nearest centre, and give its rank and bucket."""
    for place in range(len(ranks)):
        ranks[place] = LAST_RANK
    for centre in range(len(centres)):
        x, y, z = centres[centre, 0], centres[centre, 1], centres[centre, 2]
        for place in range(len(ranks)):
            dx, dy, dz = points[0, place] - x, points[1, place] - y, points[2, place] - z
            bits = float32(dx * dx + dy * dy + dz * dz).view(int32)
            # With the cluster in the lowest bits, one minimum finds both it and the distance.
            ranks[place] = min(ranks[place], int32(bits & -MOST_CENTRES | centre))
    for place in range(len(ranks)):
        cluster, distance = int32(ranks[place] & (MOST_CENTRES - 1)), int32(ranks[place] >> 4)
        ranks[place] = cluster << DISTANCE_BITS | distance
        bucket = int32((distance >> BUCKET_SHIFT) - FIRST_BUCKET)
        buckets[place] = cluster * BUCKETS + min(max(bucket, int32(0)), int32(BUCKETS - 1))


@vector_step
def fill_buckets(
    points: Array, count: int, buckets: Array, histogram: Array, heads: Array, links: Array
) -> None:
    """Each bucket's weight, and its places as a linked list."""
    for bucket in range(len(histogram)):
        histogram[bucket], heads[bucket] = 0, END
    for place in range(count):
        bucket = buckets[place]
        histogram[bucket] += points[3, place]
        links[place], heads[bucket] = heads[bucket], place


@vector_step
def trim_boundary(
    points: Array, ranks: Array, histogram: Array, heads: Array, links: Array, cluster: int, trim: float
) -> tuple[Array, Array]:
    """The rank of a cluster's farthest kept place, and the part of its weight that is kept."""
    first, total, top = uint64(cluster * BUCKETS), float32(0), int32(0)
    for bucket in range(BUCKETS):
        weight = histogram[first + uint64(bucket)]
        total += weight
        top = max(top, int32(bucket) if weight > 0 else int32(0))
    excess, at = float32(total * (1 - trim)), first + uint64(top)
    while at > first and histogram[at] <= excess:
        excess -= histogram[at]
        at -= uint64(1)

    low, high, place = int32(LAST_RANK), int32(0), heads[at]
    while place != END:
        low, high, place = min(low, ranks[place]), max(high, ranks[place]), links[place]
    beyond_high, from_low = float32(0), histogram[at]
    while low < high:
        pivot, beyond, below, above, place = (low + high) >> 1, float32(0), low, high, heads[at]
        while place != END:
            if ranks[place] > pivot:
                beyond, above = beyond + points[3, place], min(above, ranks[place])
            else:
                below = max(below, ranks[place])
            place = links[place]
        if beyond > excess:
            low, from_low = above, beyond
        else:
            high, beyond_high = below, beyond
    return high, float32((from_low - excess) / max(from_low - beyond_high, float32(1e-30)))


@vector_step
def move_to_kept_mean(
    points: Array, ranks: Array, centres: Array, cluster: int, edge: Array, part: Array
) -> tuple[Array, Array]:
    """Move one centre. Returns its kept places' inertia about it, and the squared move."""
    floor = int32(cluster << DISTANCE_BITS)
    mass = x = y = z = squares = float32(0)
    for place in range(len(ranks)):
        rank = ranks[place]
        kept = float32(1) if (rank >= floor) & (rank < edge) else float32(0)
        kept = (part if rank == edge else kept) * points[3, place]
        mass += kept
        x, y, z = x + kept * points[0, place], y + kept * points[1, place], z + kept * points[2, place]
        squares += kept * int32(rank << 4 & LAST_RANK).view(float32)
    shift = float32(0)
    if mass > 0:
        x, y, z = x / mass, y / mass, z / mass
        dx, dy, dz = x - centres[cluster, 0], y - centres[cluster, 1], z - centres[cluster, 2]
        centres[cluster, 0], centres[cluster, 1], centres[cluster, 2] = x, y, z
        shift = dx * dx + dy * dy + dz * dz
    return squares - mass * shift, shift
