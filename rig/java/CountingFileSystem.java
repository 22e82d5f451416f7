package rig;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Local files, with a line in a log for each listing and each file opened. Spark's package has no
 * S3 client, so this stands in for the object store's request log. Like an object store, it has no
 * checksum files and no permissions.
 */
public final class CountingFileSystem extends LocalFileSystem {
  public CountingFileSystem() {
    super(new RawLocalFileSystem() {
      @Override
      public void setPermission(Path path, FsPermission permission) {}
    });
    setWriteChecksum(false);
    setVerifyChecksum(false);
  }

  private static void record(String method, Path path) throws IOException {
    String line = System.currentTimeMillis() + "\t" + method + "\t" + path.toUri().getPath() + "\n";
    try (OutputStream log = new FileOutputStream(System.getProperty("rig.requests"), true)) {
      log.write(line.getBytes(StandardCharsets.UTF_8));
    }
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    record("listStatus", path);
    return super.listStatus(path);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    record("open", path);
    return super.open(path, bufferSize);
  }
}
