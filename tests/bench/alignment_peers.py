"""Aligns two arrays with Open3D and small_gicp, and prints JSON: alignment_peers.py FIXED MOVING START."""

import json
import os
import sys
import time

import numpy
import open3d
import small_gicp

registration = open3d.pipelines.registration


def level_of(cloud: open3d.geometry.PointCloud, cell: float) -> open3d.geometry.PointCloud:
    level = cloud.voxel_down_sample(cell)
    level.estimate_normals(open3d.geometry.KDTreeSearchParamKNN(20))
    return level


def with_open3d(fixed: numpy.ndarray, moving: numpy.ndarray, spacing: float, is_given: bool) -> numpy.ndarray:
    """FPFH and RANSAC unless the start is given; then point-to-plane ICP from coarse to fine."""
    clouds = [open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points)) for points in (moving, fixed)]
    pose = numpy.eye(4)
    if not is_given:
        levels = [level_of(cloud, 4 * spacing) for cloud in clouds]
        around = open3d.geometry.KDTreeSearchParamHybrid(20 * spacing, 100)
        pose = registration.registration_ransac_based_on_feature_matching(
            *levels,
            *(registration.compute_fpfh_feature(level, around) for level in levels),
            mutual_filter=True,
            max_correspondence_distance=6 * spacing,
            checkers=[
                registration.CorrespondenceCheckerBasedOnEdgeLength(0.9),
                registration.CorrespondenceCheckerBasedOnDistance(6 * spacing),
            ],
        ).transformation
    for cell in spacing * numpy.array((16, 8, 4, 2, 1) if is_given else (4, 2, 1)):
        levels = [level_of(cloud, cell) for cloud in clouds]
        to_planes = registration.TransformationEstimationPointToPlane()
        pose = registration.registration_icp(*levels, 2 * cell, pose, to_planes).transformation
    return pose


def with_small_gicp(fixed: numpy.ndarray, moving: numpy.ndarray, spacing: float, _: bool) -> numpy.ndarray:
    pose = numpy.eye(4)
    for cell in spacing * numpy.array((16, 8, 4, 2, 1)):
        pose = small_gicp.align(
            fixed,
            moving,
            pose,
            downsampling_resolution=cell,
            max_correspondence_distance=2 * cell,
            translation_epsilon=cell / 100,
            num_threads=len(os.sched_getaffinity(0)),
        ).T_target_source
    return pose


def main() -> None:
    fixed, moving, is_given = numpy.load(sys.argv[1]), numpy.load(sys.argv[2]), sys.argv[3] == "given"
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(fixed))
    spacing = float(numpy.median(cloud.compute_nearest_neighbor_distance()))
    answers = {}
    for name, align in [("Open3D", with_open3d), ("small_gicp", with_small_gicp)][: 2 if is_given else 1]:
        began = time.perf_counter()
        pose = align(fixed, moving, spacing, is_given)
        answers[name] = {"transform": pose.tolist(), "total_ms": 1000 * (time.perf_counter() - began)}
    print(json.dumps(answers))


if __name__ == "__main__":
    main()
