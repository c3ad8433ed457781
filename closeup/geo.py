"""The Rust geo core: distances, cells, and where devices are. Only this module imports the extension."""

from closeup._geo import Position, Presence, Sighting, distance_m, moved, snap

__all__ = ["Position", "Presence", "Sighting", "distance_m", "moved", "snap"]
