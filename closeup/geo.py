"""The Rust geo core: distances, cells, and where devices are. Only this module imports the extension."""

from closeup._geo import Points, Position, Presence, Sighting, distance_m, moved, snap

__all__ = ["Points", "Position", "Presence", "Sighting", "distance_m", "moved", "snap"]
