"""Rules about the instructions of particular stages: derivatives, meshes, rays, groups and kernels."""
