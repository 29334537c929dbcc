<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-ply">
    <comment>PLY point cloud or mesh</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="model/x-pcd">
    <comment>PCD point cloud</comment>
    <glob pattern="*.pcd"/>
    <magic><match type="string" offset="0" value="# .PCD"/></magic>
  </mime-type>
  <mime-type type="application/vnd.las">
    <comment>LAS point cloud</comment>
    <glob pattern="*.las"/>
  </mime-type>
  <mime-type type="application/vnd.laszip">
    <comment>LAZ point cloud</comment>
    <glob pattern="*.laz"/>
  </mime-type>
  <mime-type type="model/e57">
    <comment>E57 scans</comment>
    <glob pattern="*.e57"/>
    <magic><match type="string" offset="0" value="ASTM-E57"/></magic>
  </mime-type>
  <mime-type type="model/x-pts">
    <comment>PTS scans</comment>
    <glob pattern="*.pts"/>
  </mime-type>
  <mime-type type="model/x-ptx">
    <comment>PTX scans</comment>
    <glob pattern="*.ptx"/>
  </mime-type>
  <mime-type type="model/x-xyz">
    <comment>XYZ point cloud</comment>
    <glob pattern="*.xyz"/>
    <glob pattern="*.pwn"/>
  </mime-type>
  <mime-type type="model/x-off">
    <comment>OFF mesh</comment>
    <glob pattern="*.off"/>
  </mime-type>
  <mime-type type="application/x-vecs">
    <comment>Descriptor vectors</comment>
    <glob pattern="*.bvecs"/>
    <glob pattern="*.fvecs"/>
  </mime-type>
  <mime-type type="application/x-aldebaran">
    <comment>Aldebaran transition system</comment>
    <glob pattern="*.aut"/>
  </mime-type>
  <mime-type type="application/x-urchin-project">
    <comment>Urchin project</comment>
    <glob pattern="*.urchin"/>
  </mime-type>
  <mime-type type="application/x-urchin-font">
    <comment>Urchin font</comment>
    <glob pattern="*.urchinfont"/>
  </mime-type>
  <mime-type type="application/x-urchin-book">
    <comment>Urchin book</comment>
    <glob pattern="*.urchinbook"/>
  </mime-type>
  <mime-type type="application/x-urchin-index">
    <comment>Urchin hash index</comment>
    <glob pattern="*.urchinhash"/>
  </mime-type>
</mime-info>
