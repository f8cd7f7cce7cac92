"""Rules about the instructions that reach into the pipeline: images, atomics, barriers, groups, rays and meshes."""
