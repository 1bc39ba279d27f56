//go:build unix

package runfolder

import "golang.org/x/sys/unix"

// freeBytes returns how much the user may still write to the disk that holds dir.
func freeBytes(dir string) (free uint64, known bool) {
	var disk unix.Statfs_t
	if err := unix.Statfs(dir, &disk); err != nil {
		return 0, false
	}
	return disk.Bavail * uint64(disk.Bsize), disk.Blocks > 0
}
